@rem The npm scripts use `exec` so that signals reach the runner. This stands in for it on Windows.
@%*
