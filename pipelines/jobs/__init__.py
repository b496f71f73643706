"""The jobs build and annotate, as steps on Beam."""
