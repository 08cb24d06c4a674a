package dev.slipway.image;

import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.regex.Pattern;

/** Reads the names of images as users write them. */
final class ImageNames {
  private static final Pattern HOST =
      Pattern.compile("localhost(:\\d+)?|[\\w-]+(\\.[\\w-]+)+(:\\d+)?|[\\w-]+:\\d+");

  private ImageNames() {}

  /** {@code REGISTRY[/NAME[:TAG]]}. No registry is implied, so a slip publishes nothing. */
  static ImageReference target(String given, String defaultTag) {
    String[] parts = given.split("/", 2);
    if (!HOST.matcher(parts[0]).matches() || given.contains("@")) {
      throw invalid(
          "REGISTRY",
          given,
          "Write HOST[:PORT][/NAME[:TAG]], such as registry.example.com/tools/slipway, with no"
              + " scheme, login or digest.");
    }
    String name = parts.length == 1 || parts[1].isEmpty() ? "slipway" : parts[1];
    return parse("REGISTRY", parts[0] + "/" + name + (name.contains(":") ? "" : ":" + defaultTag));
  }

  static ImageReference parse(String subject, String given) {
    try {
      return ImageReference.parse(given);
    } catch (InvalidImageReferenceException _) {
      throw invalid(subject, given, "Write it as HOST/NAME:TAG, with the name in lower case.");
    }
  }

  private static Failure invalid(String subject, String given, String fix) {
    // What comes before an "@" may be a password.
    String shown = given.contains("@") ? subject : Prose.quote(given);
    return new Failure(
        Finding.error("image-name-invalid", subject, shown + " is not a usable image name.", fix));
  }
}
