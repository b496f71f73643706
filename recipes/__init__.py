"""How each bundled artefact is made. None of this is shipped."""
