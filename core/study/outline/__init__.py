"""What a chapter teaches, found without a model and stored for every feature.

`types` holds the values, `building.outline_of` makes them, and a feature gets them from `loading`.
"""
