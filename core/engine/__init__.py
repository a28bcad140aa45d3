"""Events, screens, activities and work. The engine knows no feature."""
