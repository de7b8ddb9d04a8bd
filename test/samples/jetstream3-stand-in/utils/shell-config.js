// The real one defines what its shells lack.
