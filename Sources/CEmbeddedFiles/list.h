// Written by scripts/list-embedded-files.
