"""The scorer behind `fallback`: bigram models of contexts, and the file that holds their counts."""
