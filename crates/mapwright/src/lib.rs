//! Opens, checks, edits, converts and lights the levels of games whose own tools are gone.
