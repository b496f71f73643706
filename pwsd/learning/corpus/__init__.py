"""The steps of a build from raw text: count, merge, fit. Each reads and writes files, in bounded memory."""
