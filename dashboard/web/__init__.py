"""The spectators' page, and the frames that it is sent. `ranktop.web` serves both over HTTP."""
