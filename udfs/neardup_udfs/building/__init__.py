"""What opens, serves and closes a build of the dbt project."""
