"""What every other part uses: errors, settings, progress lines, and where files are kept."""
