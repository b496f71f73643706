"""From sites to counts, Parquet shards and the lookup index."""
