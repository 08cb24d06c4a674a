package dev.slipway.hosts.addons;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The part of Go's templates that only fills in values: {@code {{ .a.b }}}, and comments. */
final class Placeholders {
  private static final Pattern FIELDS = Pattern.compile("\\$?((?:\\.[\\p{L}_][\\p{L}\\d_]*)+)");
  private static final Pattern SILENT = Pattern.compile("(?s)/\\*.*\\*/");
  private static final Pattern LITERAL = Pattern.compile("\"([^\"\\\\]*)\"|`([^`]*)`");

  /** A string may hold the braces that would end the action. */
  private static final Pattern ACTION =
      Pattern.compile("(?s)\\{\\{(-\\s)?(\\s*(?:\"[^\"]*\"|`[^`]*`)?.*?)(\\s-)?(?:(}})|\\z)");

  private Placeholders() {}

  /** Throws a {@link Failure} with every action that it cannot fill. */
  static String fill(Addon.Text template, JsonNode data) {
    String text = template.text();
    List<Finding> findings = new ArrayList<>();
    StringBuilder filled = new StringBuilder();
    Matcher action = ACTION.matcher(text);
    int from = 0;
    boolean trimNext = false;
    while (action.find()) {
      String before = text.substring(from, action.start());
      before = trimNext ? before.stripLeading() : before;
      filled.append(action.group(1) != null ? before.stripTrailing() : before);
      try {
        filled.append(valueOf(action.group(4) == null ? "" : action.group(2).strip(), data));
      } catch (Failure failure) {
        int line = 1 + (int) text.chars().limit(action.start()).filter(c -> c == '\n').count();
        findings.add(failure.findings().getFirst().at(new Position(template.file(), line)));
      }
      trimNext = action.group(3) != null;
      from = action.end();
    }
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
    String rest = text.substring(from);
    return filled + (trimNext ? rest.stripLeading() : rest);
  }

  private static String valueOf(String action, JsonNode data) {
    if (SILENT.matcher(action).matches()) {
      return "";
    }
    if (LITERAL.matcher(action).matches()) {
      return action.substring(1, action.length() - 1);
    }
    Matcher fields = FIELDS.matcher(action);
    if (!fields.matches()) {
      throw unfilled(
          "Slipway fills in placeholders such as {{ .name }}, and this is something else.",
          "Write the result in its place, or make the manifests a chart.");
    }
    JsonNode value = data.at(fields.group(1).replace('.', '/'));
    if (!value.isValueNode() || value.isNull()) {
      throw unfilled(
          "sources.yaml.values has no text, number or boolean at " + fields.group(1) + ".",
          "Add it to the add-on. Its case counts.");
    }
    return value.asString();
  }

  private static Failure unfilled(String message, String fix) {
    return new Failure(Finding.error("addon-template", "sources.yaml.values", message, fix));
  }
}
