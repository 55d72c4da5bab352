"""The public classes. Those in aio/ are written by hand, and those in blocking/ are generated from them."""
