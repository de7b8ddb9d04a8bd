// The real one reads the command line.
