"""The Textual app. Its screens and widgets draw the frames that `dashboard.live` makes."""

import os

# The watcher paces the frames. Textual's own limit of 60 a second would delay each by up to 16 ms.
# Textual reads this variable when it is first imported.
os.environ.setdefault("TEXTUAL_FPS", "1000")
