"""The crawler: from the graph and the articles to sentences and mentions."""
