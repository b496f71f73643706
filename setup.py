"""Install `pipelines/` and `schemas/` inside `pwsd`, since users have folders of those names too."""

from setuptools import find_packages, setup

PIPELINES = ["pwsd.pipelines", *(f"pwsd.pipelines.{name}" for name in find_packages("pipelines"))]

setup(
    packages=[*find_packages(include=["pwsd", "pwsd.*"]), *PIPELINES, "pwsd.schemas"],
    package_dir={"pwsd": "pwsd", "pwsd.pipelines": "pipelines", "pwsd.schemas": "schemas"},
    package_data={"": ["py.typed", "*.json", "data/*"], "pwsd": ["models/*/*"]},
)
