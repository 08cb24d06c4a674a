package dev.slipway.aws.kops;

import dev.slipway.core.text.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One line of {@code fields.txt}, whose head explains the columns. */
public record FieldRow(String key, String type, String treatment, String argument) {
  public static Map<String, List<FieldRow>> bySection() {
    Map<String, List<FieldRow>> sections = new HashMap<>();
    List<FieldRow> rows = new ArrayList<>();
    for (String line : Resources.text(FieldRow.class, "fields.txt").lines().toList()) {
      if (line.startsWith("[")) {
        rows = new ArrayList<>();
        sections.put(line.substring(1, line.length() - 1), rows);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        String[] words = (line + " ").split(" ", -1);
        rows.add(new FieldRow(words[0], words[1], words[2], words[3]));
      }
    }
    return sections;
  }

  public boolean isUnbuilt() {
    return treatment.equals("unbuilt");
  }

  /** For a field that is neither passed on nor unbuilt. */
  public String whyIgnored() {
    return switch (treatment) {
      case "retired" -> "it is a setting of old releases";
      case "ours" -> "Slipway does this in its own way";
      case "tuning" -> "Slipway does not pass it on, and the cluster works without it";
      case "elsewhere" -> "it is for another cloud or another tool";
      default -> throw new IllegalStateException("fields.txt has the treatment " + treatment);
    };
  }
}
