"""From families to manifests, and from manifests to documents."""
