package dev.slipway.schemas;

import dev.slipway.aws.kops.FieldRow;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The sections {@code fields.NAME} of the outline, from the kOps reader's own table. */
final class KopsKeys {
  private KopsKeys() {}

  static Map<String, Form.Mapping> sections() {
    Map<String, Form.Mapping> sections = new HashMap<>();
    FieldRow.bySection()
        .forEach(
            (name, rows) ->
                sections.put(
                    "fields." + name,
                    new Form.Mapping(rows.stream().map(KopsKeys::key).toList(), null)));
    return sections;
  }

  private static Key key(FieldRow row) {
    return switch (row.treatment()) {
      case "flag" -> passedOn(row, "the flag --" + row.argument());
      case "flags" -> passedOn(row, "the flag --" + row.argument() + ", once for each item");
      case "value" ->
          passedOn(
              row, row.argument().replace('/', '.') + " in the component's configuration or chart");
      default -> notHonoured(row);
    };
  }

  private static Key passedOn(FieldRow row, String as) {
    String hint = row.type().equals("duration") ? " A span of time, such as 90s or 1h30m." : "";
    return new Key(row.key(), form(row), "Passed on as " + as + "." + hint);
  }

  private static Form form(FieldRow row) {
    return switch (row.type()) {
      case "bool" -> Form.Scalar.BOOL;
      case "number" -> Form.Scalar.NUMBER;
      case "list" -> new Form.ListOf(Form.Scalar.TEXT);
      case "map" ->
          new Form.MapOf(row.key().equals("featureGates") ? Form.Scalar.BOOL : Form.Scalar.TEXT);
      default -> Form.Scalar.TEXT;
    };
  }

  private static Key notHonoured(FieldRow row) {
    String why =
        row.isUnbuilt() ? "the page docs/kops.md says what can take its place" : row.whyIgnored();
    String usual =
        row.argument().isEmpty() ? "" : " It is harmless while it is " + row.argument() + ".";
    return new Key(
            row.key(),
            Form.Scalar.ANY,
            why.substring(0, 1).toUpperCase(Locale.ROOT) + why.substring(1) + "." + usual)
        .with(
            Caveat.of(row.isUnbuilt() ? Caveat.Kind.UNBUILT : Caveat.Kind.IGNORED, row.argument()));
  }
}
