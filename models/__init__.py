"""A post goes in; changes and scores come out. Nothing here touches the network, a database or the config."""
