package dev.slipway.components.catalogue.template;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses one expression. From loosest to tightest: or, and, not, == and !=. */
final class Parser {
  private static final Pattern TOKEN =
      Pattern.compile("\\s*('[^']*'|\\d{1,9}\\b|[A-Za-z_][\\w.-]*|[=!]=|[(),])");
  private static final int MOST_TOKENS = 300;
  private static final Map<String, Operation> FUNCTIONS =
      new TreeMap<>(
          Map.of(
              "if", Operation.IF,
              "given", Operation.GIVEN,
              "password", Operation.PASSWORD,
              "digest", Operation.DIGEST,
              "placement", Operation.PLACEMENT,
              "pods", Operation.PODS));

  /** Says what is wrong, as a sentence. */
  static final class Malformed extends Exception {
    private static final long serialVersionUID = 1;

    Malformed(String message) {
      super(message);
    }
  }

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Consumer<String> names;

  private Parser(Consumer<String> names) {
    this.names = names;
  }

  /** Also tells each name that the expression uses. */
  static Expression parse(String source, Consumer<String> names) throws Malformed {
    Parser parser = new Parser(names);
    String text = source.strip();
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.region(at, text.length()).lookingAt()) {
        throw new Malformed("'" + text.substring(at).strip().charAt(0) + "' is out of place.");
      }
      parser.tokens.add(token.group(1));
    }
    if (parser.tokens.size() > MOST_TOKENS) {
      throw new Malformed("It is too long.");
    }
    Expression whole = parser.either();
    if (!parser.tokens.isEmpty()) {
      throw new Malformed("It goes on after its end.");
    }
    return whole;
  }

  private Expression either() throws Malformed {
    Expression left = both();
    return take("or") ? call(Operation.OR, left, either()) : left;
  }

  private Expression both() throws Malformed {
    Expression left = comparison();
    return take("and") ? call(Operation.AND, left, both()) : left;
  }

  private Expression comparison() throws Malformed {
    if (take("not")) {
      return call(Operation.NOT, comparison());
    }
    Expression left = operand();
    if (take("==")) {
      return call(Operation.EQUALS, left, operand());
    }
    return take("!=") ? call(Operation.NOT, call(Operation.EQUALS, left, operand())) : left;
  }

  private Expression operand() throws Malformed {
    if (take("(")) {
      Expression inner = either();
      close();
      return inner;
    }
    String token = tokens.isEmpty() ? ")" : tokens.remove();
    char first = token.charAt(0);
    if (first == '\'') {
      return new Expression.Literal(Json.tree(token.substring(1, token.length() - 1)));
    }
    if (Character.isDigit(first)) {
      return new Expression.Literal(Json.tree(Integer.parseInt(token)));
    }
    if (token.equals("true") || token.equals("false")) {
      return new Expression.Literal(Json.tree(token.equals("true")));
    }
    if ("),=!".indexOf(first) >= 0) {
      throw new Malformed("A value is missing.");
    }
    if (take("(")) {
      return function(token);
    }
    names.accept(token);
    return new Expression.Name(token);
  }

  private Expression function(String name) throws Malformed {
    Operation operation = FUNCTIONS.get(name);
    if (operation == null) {
      throw new Malformed(
          name + " is none of the functions " + Prose.list(FUNCTIONS.keySet()) + ".");
    }
    List<Expression> arguments = new ArrayList<>();
    do {
      arguments.add(either());
    } while (take(","));
    close();
    if (arguments.size() != operation.arity()) {
      throw new Malformed(name + " takes " + Prose.count(operation.arity(), "argument") + ".");
    }
    if (operation == Operation.GIVEN) {
      if (!(arguments.getFirst() instanceof Expression.Name(String setting))) {
        throw new Malformed("given takes the name of a setting.");
      }
      return call(operation, new Expression.Literal(Json.tree(setting)));
    }
    return new Expression.Call(operation, arguments);
  }

  private void close() throws Malformed {
    if (!take(")")) {
      throw new Malformed("A bracket is not closed.");
    }
  }

  private boolean take(String token) {
    boolean next = token.equals(tokens.peek());
    if (next) {
      tokens.remove();
    }
    return next;
  }

  private static Expression call(Operation operation, Expression... arguments) {
    return new Expression.Call(operation, List.of(arguments));
  }
}
