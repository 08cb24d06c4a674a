package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Policies;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One statement of a policy, being put together. */
final class Statement {
  private final ObjectNode tree = Json.object().put("Effect", "Allow");

  private Statement() {}

  /** The actions are separated by white space. */
  static Statement allow(String service, String actions) {
    Statement statement = new Statement();
    statement.tree.set(
        "Action",
        Json.tree(Stream.of(actions.strip().split("\\s+")).map(it -> service + ":" + it).toList()));
    return statement;
  }

  Statement on(String resource) {
    return on(List.of(resource));
  }

  Statement on(List<String> resources) {
    tree.set("Resource", Json.tree(resources));
    return this;
  }

  Statement by(String kind, String principal) {
    tree.putObject("Principal").put(kind, principal);
    return this;
  }

  Statement when(String operator, String key, String value) {
    return when(operator, key, List.of(value));
  }

  Statement when(String operator, String key, List<String> values) {
    tree.withObjectProperty("Condition").withObjectProperty(operator).set(key, Json.tree(values));
    return this;
  }

  /** One that names neither a resource nor a principal is for all resources. */
  String text() {
    ObjectNode whole = tree.deepCopy();
    if (!whole.has("Resource") && !whole.has("Principal")) {
      whole.put("Resource", "*");
    }
    return Policies.statement(whole);
  }
}
