"""The default ranker: it adapts to each query, scans the library, and ranks the best candidates with HMMs."""
