package dev.slipway.components.catalogue.template;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operators and functions of expressions. */
enum Operation {
  OR(2),
  AND(2),
  NOT(1),
  EQUALS(2),
  IF(3),
  GIVEN(1),
  PASSWORD(1),
  DIGEST(1),
  PLACEMENT(1),
  PODS(1);

  private static final List<String> PLACING = List.of("nodeSelector", "tolerations", "affinity");
  private static final int DIGEST_LENGTH = 32;

  private final int arity;

  Operation(int arity) {
    this.arity = arity;
  }

  int arity() {
    return arity;
  }

  JsonNode apply(IntFunction<JsonNode> argument, Scope scope) {
    JsonNode first = argument.apply(0);
    boolean holds = Expression.holds(first);
    String text = Expression.text(first);
    return switch (this) {
      case OR -> holds ? first : argument.apply(1);
      case AND -> holds ? argument.apply(1) : first;
      case NOT -> Json.tree(!holds);
      case EQUALS -> Json.tree(text.equals(Expression.text(argument.apply(1))));
      case IF -> argument.apply(holds ? 1 : 2);
      case GIVEN -> Json.tree(scope.isGiven(text));
      case PASSWORD -> Json.tree(scope.password(text));
      case DIGEST -> Json.tree(Sha256.of(text).substring(0, DIGEST_LENGTH));
      case PLACEMENT -> only(first, PLACING.stream());
      case PODS -> only(first, Stream.concat(PLACING.stream(), Stream.of("resources")));
    };
  }

  private static JsonNode only(JsonNode map, Stream<String> keys) {
    ObjectNode part = Json.object();
    keys.filter(map::has).forEach(key -> part.set(key, map.get(key)));
    return part;
  }
}
