package dev.slipway.core.yaml;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * One value of a user's file, which may be absent. A value of the wrong type is reported and reads
 * as unset, so that reading always goes on.
 *
 * <p>A field remembers which keys were asked of it. That makes the readers the only schema: {@link
 * StrayKeys} reports the keys that none of them asked for.
 */
public final class Field {
  private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d{1,18}");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\w+}");
  private static final Set<String> TRUE = Set.of("true", "yes", "y", "on");
  private static final Set<String> FALSE = Set.of("false", "no", "n", "off");

  private final Document document;
  private final Consumer<Finding> findings;
  private final JsonNode node;
  private final String pointer;
  private final String path;
  private final Map<String, Field> children = new LinkedHashMap<>();
  private @Nullable List<Field> items;
  private boolean hasFixedKeys;
  private boolean holdsSecret;

  private Field(
      Document document, Consumer<Finding> findings, JsonNode node, String pointer, String path) {
    this.document = document;
    this.findings = findings;
    this.node = node;
    this.pointer = pointer;
    this.path = path;
  }

  public static Field root(Document document, Consumer<Finding> findings) {
    return new Field(document, findings, document.root(), "", "");
  }

  /** A stand-in at this field's place, with another value. */
  public Field withValue(JsonNode value) {
    return new Field(document, findings, value, pointer, path);
  }

  /** The same field, which findings call by another name. */
  public Field named(String name) {
    return new Field(document, findings, node, pointer, name);
  }

  /** Makes a field from elsewhere appear under a key of this one. */
  public Field graft(String key, Field child) {
    children.put(key, child);
    return this;
  }

  /** A stand-in at this field's place, for a list of fields from elsewhere. */
  public Field withItems(List<Field> others) {
    ArrayNode values = Json.array().addAll(others.stream().map(Field::node).toList());
    Field list = withValue(values);
    list.items = List.copyOf(others);
    return list;
  }

  /** The value of a key that the format defines, in whichever case it is written. */
  public Field get(String key) {
    if (!hasFixedKeys) {
      hasFixedKeys = true;
      expect(node.isObject(), "a map of keys and values");
    }
    tell(Question.Form.KEY, key);
    return children.computeIfAbsent(key, this::find);
  }

  private Field find(String key) {
    List<Field> found = keys().stream().filter(key::equalsIgnoreCase).map(this::child).toList();
    for (int i = 1; i < found.size(); i++) {
      found
          .get(i)
          .error(
              "duplicate-key",
              "%s is also on line %s, in another case."
                  .formatted(key, found.getFirst().position().line()),
              "Keep one of the two.");
    }
    return found.isEmpty() ? child(key) : found.getFirst();
  }

  /** A map whose keys are the user's own, such as labels. */
  public Map<String, Field> entries() {
    tell(Question.Form.ENTRIES);
    if (expect(node.isObject(), "a map of keys and values")) {
      keys().forEach(key -> children.computeIfAbsent(key, this::child));
    }
    return asked();
  }

  /** The items that are set. A value that is no list reads as a list of one. */
  public List<Field> items() {
    tell(Question.Form.ITEMS);
    if (items == null) {
      items =
          (node.isArray()
                  ? IntStream.range(0, node.size()).mapToObj(this::item)
                  : Stream.of(withValue(node)))
              .filter(Field::isSet)
              .toList();
    }
    return items;
  }

  /** An item as it is written, without asking for it. */
  public Field item(int index) {
    return new Field(
        document, findings, node.path(index), pointer + "/" + index, path + "[" + index + "]");
  }

  /** The value of a key as it is written, without asking for it. */
  public Field child(String key) {
    String name = Words.shown(key);
    return new Field(
        document,
        findings,
        node.path(key),
        pointer + "/" + key.replace("~", "~0").replace("/", "~1"),
        path.isEmpty() || path.equals("spec") ? name : path + "." + name);
  }

  public List<String> keys() {
    return List.copyOf(node.propertyNames());
  }

  public Map<String, Field> asked() {
    return Collections.unmodifiableMap(children);
  }

  public List<Field> itemsRead() {
    return items == null ? List.of() : items;
  }

  boolean hasFixedKeys() {
    return hasFixedKeys;
  }

  boolean holdsSecret() {
    return holdsSecret;
  }

  public JsonNode node() {
    return node;
  }

  /** As the file spells it, below {@code spec}. */
  public String path() {
    return path;
  }

  public Position position() {
    return document.position(pointer);
  }

  public boolean isSet() {
    return !node.isMissingNode() && !node.isNull() && !(node.isString() && typed().isBlank());
  }

  /** Whether it asks for nothing: it is unset, false or 0, or holds only such values. */
  public boolean isOff() {
    return isOff(node);
  }

  private static boolean isOff(JsonNode value) {
    if (value.isContainer()) {
      return value.valueStream().allMatch(Field::isOff);
    }
    String text = value.asString("").strip().toLowerCase(Locale.ROOT);
    return value.isNull() || text.isEmpty() || text.equals("0") || FALSE.contains(text);
  }

  /** A scalar exactly as it was typed, so that 0123 and 1.30 keep their digits; else "". */
  public String typed() {
    if (node.isString()) {
      return node.stringValue();
    }
    return node.isNumber() || node.isBoolean() ? document.sourceText(pointer).orElse("") : "";
  }

  /** Text that may have several lines and dollar signs, such as a script. */
  public String block() {
    tell(Question.Form.TEXT);
    expect(!node.isContainer(), "text");
    // No shell, and so no host, can be given one.
    return expect(typed().indexOf('\0') < 0, "text without a NUL character") ? typed() : "";
  }

  /** Like {@link #block}, and warns {@link StrayKeys} off the keys beside it. */
  public String secretText() {
    holdsSecret = true;
    return block();
  }

  public String text() {
    return text("");
  }

  public String text(String unset) {
    String text = block().strip();
    if (VARIABLE.matcher(text).find()) {
      error(
          "variable-not-expanded",
          "Variables are expanded only in passwords, keys, passphrases and proxy URLs.",
          "Write the value itself here.");
      return unset;
    }
    return text.isEmpty() ? unset : text;
  }

  public List<String> texts() {
    return items().stream().map(Field::text).filter(text -> !text.isEmpty()).toList();
  }

  public boolean isTrue() {
    return bool().orElse(false);
  }

  public Optional<Boolean> bool() {
    tell(Question.Form.BOOL);
    String text = typed().strip().toLowerCase(Locale.ROOT);
    return expect(TRUE.contains(text) || FALSE.contains(text), "true or false")
        ? Optional.of(TRUE.contains(text))
        : Optional.empty();
  }

  /** A whole number from 0 up. */
  public OptionalLong number(long most) {
    tell(Question.Form.NUMBER);
    String text = typed().strip();
    long value = -1;
    if (DECIMAL.matcher(text).matches()) {
      value = Long.parseLong(text);
    } else if (node.isInt() || node.isLong()) {
      value = node.longValue();
    }
    return expect(value >= 0 && value <= most, "a whole number from 0 to " + most)
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  /** As in Go, 0 stands for unset. */
  public int integer(int unset, int most) {
    long value = number(most).orElse(0);
    return value == 0 ? unset : (int) value;
  }

  public int port(int unset) {
    return integer(unset, 65_535);
  }

  /** One of the choices, in the spelling given here. */
  public String choice(String unset, String... choices) {
    tell(Question.Form.CHOICE, choices);
    String text = text(unset);
    Optional<String> chosen = Stream.of(choices).filter(text::equalsIgnoreCase).findFirst();
    if (chosen.isEmpty() && !text.equals(unset)) {
      error(
          "unknown-value",
          "'%s' is not a value that %s can have.".formatted(Words.shown(text), path),
          Words.didYouMean(text, List.of(choices))
              + "Choose one of "
              + String.join(", ", choices)
              + ".");
    }
    return chosen.orElse(unset);
  }

  /** A stand-in is no part of the file, so nobody hears what it is asked. */
  private void tell(Question.Form form, String... words) {
    if (Question.isHeard() && isSet() && node.equals(document.root().at(pointer))) {
      new Question(position().file(), pointer, form, List.of(words)).tell();
    }
  }

  /** Whether the value is set and fits. */
  private boolean expect(boolean fits, String what) {
    if (isSet() && !fits) {
      String subject = path.isEmpty() ? "The document" : path;
      error(
          "wrong-type",
          "%s must be %s.".formatted(subject, what),
          node.isContainer()
              ? "Check the indentation, and put text with brackets or colons in quotes."
              : "Write it as " + what + ".");
    }
    return isSet() && fits;
  }

  public void error(String code, String message, String fix) {
    findings.accept(Finding.error(code, subject(), message, fix).at(position()));
  }

  /** An error that the user may overrule. */
  public void judgement(String code, String message, String fix) {
    findings.accept(Finding.error(code, subject(), message, fix).at(position()).asJudgement());
  }

  public void warning(String code, String message, String fix) {
    findings.accept(Finding.warning(code, subject(), message, fix).at(position()));
  }

  public void info(String code, String message, String fix) {
    findings.accept(Finding.info(code, subject(), message, fix).at(position()));
  }

  private String subject() {
    return path.isEmpty() ? position().file() : path;
  }
}
