package dev.slipway.fleet.api.crd;

/** A column of {@code kubectl get}; one of priority 1 needs {@code -o wide}. */
record Column(String name, String type, String jsonPath, int priority) {
  static final Column AGE = new Column("Age", "date", ".metadata.creationTimestamp", 0);

  static Column text(String name, String jsonPath) {
    return new Column(name, "string", jsonPath, 0);
  }

  static Column condition(String name, String type, String field) {
    return text(name, ".status.conditions[?(@.type==\"" + type + "\")]." + field);
  }

  Column wide() {
    return new Column(name, type, jsonPath, 1);
  }
}
