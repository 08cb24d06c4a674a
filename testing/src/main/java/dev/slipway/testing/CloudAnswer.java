package dev.slipway.testing;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One answer of AWS. Its body has one character for each byte. */
record CloudAnswer(int status, Map<String, List<String>> headers, String body) {
  private static final Set<String> OF_ONE_HOP =
      Set.of("connection", "transfer-encoding", "x-amz-crc32", "date");

  /** In the form that the call's service has for errors. */
  static CloudAnswer error(CloudCall call, int status, String code, String message) {
    if (call.headers().containsKey("x-amz-target")) {
      return new CloudAnswer(
          status, Map.of(), "{\"__type\":\"%s\",\"message\":\"%s\"}".formatted(code, message));
    }
    String around =
        switch (call.service()) {
          case "ec2" -> "<Response><Errors>%s</Errors></Response>";
          case "s3" -> "%s";
          default -> "<ErrorResponse>%s</ErrorResponse>";
        };
    return new CloudAnswer(
        status,
        Map.of(),
        around.formatted(
            "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, message)));
  }

  static CloudAnswer throttled(CloudCall call) {
    return switch (call.service()) {
      case "ec2" -> error(call, 503, "RequestLimitExceeded", "Request limit exceeded.");
      case "s3" -> error(call, 503, "SlowDown", "Please reduce your request rate.");
      default -> error(call, 400, "Throttling", "Rate exceeded");
    };
  }

  boolean succeeded() {
    return status < 300;
  }

  /** The text of the first element of that name, or "". */
  String first(String element) {
    Matcher found = Pattern.compile("<%s>([^<]*)<".formatted(element)).matcher(body);
    return found.find() ? found.group(1) : "";
  }

  CloudAnswer saying(String other) {
    return new CloudAnswer(status, headers, other);
  }

  void sendBy(HttpExchange exchange) throws IOException {
    headers.forEach(
        (name, values) -> {
          if (!OF_ONE_HOP.contains(name)) {
            exchange.getResponseHeaders().put(name, values);
          }
        });
    byte[] bytes = body.getBytes(StandardCharsets.ISO_8859_1);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
