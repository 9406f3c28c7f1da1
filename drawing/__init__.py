"""Result sheets, graphs and plots."""
