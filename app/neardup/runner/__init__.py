"""Runs the models that dbt compiled, without dbt: all of them in a workspace, or some of them in memory."""
