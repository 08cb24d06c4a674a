package dev.slipway.components.catalogue.template;

import dev.slipway.core.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Computes a value from settings. Values are never parsed again, so a user's text stays data. */
sealed interface Expression {
  JsonNode UNSET = MissingNode.getInstance();

  JsonNode evaluate(Scope scope);

  /** Whether a value is there at all. False and 0 are. */
  static boolean isSet(JsonNode value) {
    boolean empty = value.isContainer() ? value.isEmpty() : value.asString("").isEmpty();
    return !value.isMissingNode() && !value.isNull() && !empty;
  }

  static boolean holds(JsonNode value) {
    return value.isBoolean() ? value.booleanValue() : isSet(value);
  }

  static String text(JsonNode value) {
    return value.isContainer() ? Json.canonical(value) : value.asString("");
  }

  /** A text, a number, true or false. */
  record Literal(JsonNode value) implements Expression {
    @Override
    public JsonNode evaluate(Scope scope) {
      return value;
    }
  }

  /** A setting, a definition or a fact. */
  record Name(String name) implements Expression {
    @Override
    public JsonNode evaluate(Scope scope) {
      return scope.value(name);
    }
  }

  /** A function or an operator. It evaluates only the arguments that it needs. */
  record Call(Operation operation, List<Expression> arguments) implements Expression {
    @Override
    public JsonNode evaluate(Scope scope) {
      return operation.apply(index -> arguments.get(index).evaluate(scope), scope);
    }
  }
}
