package dev.slipway.cluster.objects;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Objects that belong together, in the order in which to apply them. */
public record Bundle(String id, String description, List<ObjectNode> objects) {}
