package dev.slipway.cli.output;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A finding for people, and for scripts. */
final class FindingFormat {
  private FindingFormat() {}

  static String text(Finding finding) {
    String place = finding.position() == null ? "" : finding.position() + ": ";
    List<String> lines = new ArrayList<>();
    lines.add(
        Text.oneLine(
            place + severity(finding) + ": " + finding.subject() + " [" + finding.code() + "]"));
    finding.message().lines().forEach(line -> lines.add("  " + line));
    finding.evidence().stream().flatMap(String::lines).forEach(line -> lines.add("    | " + line));
    finding.symptoms().forEach(line -> lines.add("    -> " + Text.oneLine(line)));
    if (!finding.fix().isEmpty()) {
      lines.add("  fix: " + finding.fix().replace("\n", "\n       "));
    }
    return Text.harmless(String.join("\n", lines));
  }

  static ObjectNode json(Finding finding) {
    ObjectNode json =
        Json.object()
            .put("code", finding.code())
            .put("severity", severity(finding))
            .put("subject", finding.subject())
            .put("message", finding.message())
            .put("fix", finding.fix());
    Position position = finding.position();
    if (position != null) {
      json.put("file", position.file()).put("line", position.line());
    }
    if (!finding.evidence().isEmpty()) {
      json.set("evidence", Json.tree(finding.evidence()));
    }
    if (!finding.symptoms().isEmpty()) {
      json.set("symptoms", Json.tree(finding.symptoms()));
    }
    return json;
  }

  private static String severity(Finding finding) {
    return finding.severity().name().toLowerCase(Locale.ROOT);
  }
}
