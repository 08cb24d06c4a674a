package dev.slipway.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An XML answer, cut around the items of its outermost list.
 *
 * @param closing the list's end tag, after which a page's token goes
 */
record CloudListing(String head, List<String> items, String closing, String tail) {
  private static final Pattern FIRST_ITEM = Pattern.compile("<(item|member|HostedZone)>");

  /** Empty if the answer lists nothing. */
  static Optional<CloudListing> of(CloudAnswer answer) {
    String xml = answer.body();
    Matcher first = FIRST_ITEM.matcher(xml);
    if (!answer.succeeded() || !first.find()) {
      return Optional.empty();
    }
    List<String> items = new ArrayList<>();
    Matcher tags = Pattern.compile("<(/?)" + first.group(1) + ">").matcher(xml);
    int end = first.start();
    int depth = 0;
    while (tags.find() && (depth > 0 || xml.substring(end, tags.start()).isBlank())) {
      depth += tags.group(1).isEmpty() ? 1 : -1;
      if (depth == 0) {
        items.add(xml.substring(end, tags.end()));
        end = tags.end();
      }
    }
    int closed = xml.indexOf('>', end) + 1;
    return Optional.of(
        new CloudListing(
            xml.substring(0, first.start()),
            items,
            xml.substring(end, closed),
            xml.substring(closed)));
  }

  String with(List<String> some, String token) {
    String whole = head + String.join("", some) + closing + token + tail;
    return token.contains("IsTruncated")
        ? whole.replace("<IsTruncated>false</IsTruncated>", "")
        : whole;
  }
}
