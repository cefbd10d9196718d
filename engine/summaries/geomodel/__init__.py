"""What a geomodeller asks of a facies study: proportions, beds and properties, by facies and zone."""
