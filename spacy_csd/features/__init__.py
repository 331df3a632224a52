"""An analysis as flat values, for tables and for other classifiers."""
