package dev.slipway.schemas;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.components.installer.Setting;
import dev.slipway.core.text.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the formats, in named sections. Where a reader has a table of its keys, the section
 * is made from that. The others are written in this package's text files, one key a line:
 *
 * <pre>
 * [SECTION]
 * KEY FORM [MARK...] # DESCRIPTION
 *   KEY ...      the keys of a map, indented; the key * stands for any other
 *   + SECTION    all keys of that section; a later line replaces one of the same name
 * </pre>
 *
 * <p>A FORM is {@code text}, {@code bool}, {@code number}, {@code port}, {@code any}, {@code map},
 * {@code @SECTION}, or choices such as {@code a|b|~c}, where {@code c} is read and not offered.
 * With {@code []} after it, it is a list of those, and with <code>{}</code> a map of them.
 *
 * <p>A MARK is {@code =DEFAULT}, {@code required}, {@code or-text} or {@code or-false} for a map
 * with a short form, or {@code ignored} or {@code unbuilt}, perhaps with {@code =HARMLESS_VALUE}.
 */
final class Outline {
  private static final List<String> FILES =
      List.of("common.txt", "fleet.txt", "kubekey.txt", "kops.txt", "catalogue.txt");
  private static final String INDENT = "  ";

  private final Map<String, List<String>> written = new HashMap<>();
  private final Map<String, Form.Mapping> sections = new HashMap<>();

  /** With the keys that a user's catalogue entries add to a ClusterConfiguration. */
  Outline(List<Setting> further) {
    sections.putAll(KopsKeys.sections());
    sections.put("cluster-configuration", InstallerKeys.document(further));
    sections.put("setting-type", InstallerKeys.settingType());
    for (String file : FILES) {
      List<String> lines = new ArrayList<>();
      for (String line : lines(file)) {
        if (line.startsWith("[")) {
          lines = new ArrayList<>();
          written.put(line.substring(1, line.length() - 1), lines);
        } else {
          lines.add(line);
        }
      }
    }
  }

  /** Without comments and blank lines. */
  static List<String> lines(String file) {
    return Resources.text(Outline.class, file)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  Form.Mapping section(String name) {
    Form.Mapping section = sections.get(name);
    if (section == null) {
      section = mapping(requireNonNull(written.get(name), name));
      sections.put(name, section);
    }
    return section;
  }

  private Form.Mapping mapping(List<String> lines) {
    Map<String, Key> keys = new LinkedHashMap<>();
    Deque<String> rest = new ArrayDeque<>(lines);
    while (!rest.isEmpty()) {
      String line = rest.remove();
      List<String> below = new ArrayList<>();
      while (!rest.isEmpty() && rest.element().startsWith(INDENT)) {
        below.add(rest.remove().substring(INDENT.length()));
      }
      (line.startsWith("+ ") ? section(line.substring(2)).keys() : List.of(key(line, below)))
          .forEach(key -> keys.put(key.name(), key));
    }
    Key others = keys.remove("*");
    return new Form.Mapping(List.copyOf(keys.values()), others);
  }

  private Key key(String line, List<String> below) {
    String[] halves = line.split(" # ", 2);
    List<String> words = List.of(halves[0].split(" ", -1));
    Map<String, String> marks = new HashMap<>();
    for (String mark : words.subList(2, words.size())) {
      String[] parts = mark.split("=", 2);
      marks.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    Key key =
        new Key(
            words.get(0),
            form(words.get(1), below, shortForm(marks)),
            halves[1],
            requireNonNullElse(marks.remove(""), ""),
            marks.remove("required") != null,
            caveat(marks));
    if (!marks.isEmpty()) {
      throw new IllegalStateException("unknown marks in the line " + line);
    }
    return key;
  }

  private static Form.@Nullable Scalar shortForm(Map<String, String> marks) {
    if (marks.remove("or-text") != null) {
      return Form.Scalar.TEXT;
    }
    return marks.remove("or-false") != null ? Form.Scalar.FALSE : null;
  }

  private static @Nullable Caveat caveat(Map<String, String> marks) {
    String ignored = marks.remove("ignored");
    if (ignored != null) {
      return Caveat.of(Caveat.Kind.IGNORED, ignored);
    }
    String unbuilt = marks.remove("unbuilt");
    return unbuilt == null ? null : Caveat.of(Caveat.Kind.UNBUILT, unbuilt);
  }

  private Form form(String word, List<String> below, Form.@Nullable Scalar shortForm) {
    if (word.endsWith("[]") || word.endsWith("{}")) {
      Form inner = form(word.substring(0, word.length() - 2), below, shortForm);
      return word.endsWith("[]") ? new Form.ListOf(inner) : new Form.MapOf(inner);
    }
    Form form =
        switch (word) {
          case "text", "bool", "number", "port", "any" ->
              Form.Scalar.valueOf(word.toUpperCase(Locale.ROOT));
          case "map" -> mapping(below);
          default -> word.startsWith("@") ? new Form.Named(word.substring(1)) : choice(word);
        };
    return shortForm == null ? form : new Form.MapOr(form, shortForm);
  }

  private static Form choice(String word) {
    List<String> choices = List.of(word.split("\\|", -1));
    return new Form.Choice(
        choices.stream().filter(choice -> !choice.startsWith("~")).toList(),
        choices.stream()
            .filter(choice -> choice.startsWith("~"))
            .map(choice -> choice.substring(1))
            .toList());
  }
}
