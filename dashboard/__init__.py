"""The Textual app. `feed.py` reads Redis and makes frames; screens and widgets only draw them."""

import os

# The feed paces the frames. Textual's own limit of 60 a second would hold each back by up to 16 ms.
os.environ.setdefault("TEXTUAL_FPS", "500")
