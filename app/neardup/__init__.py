"""The neardup command line, report and labelling page. They run dbt and read its tables."""
