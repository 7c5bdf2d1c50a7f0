# The warehouse is one file, in the folder that lauter is run from.
# Keep passwords out of here: use env_var().
"PROFILE_NAME":
  target: dev
  outputs:
    dev:
      type: duckdb
      path: dev.duckdb
      threads: 4
