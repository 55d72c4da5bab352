"""Works out the few writes that take a board from one version of some rows to another."""
