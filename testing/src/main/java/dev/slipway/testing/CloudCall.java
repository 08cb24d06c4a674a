package dev.slipway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * One request to AWS.
 *
 * @param action its name, or the HTTP method where the service is a REST one
 * @param target its path and query
 * @param parameters of its query and its form
 */
record CloudCall(
    String service,
    String action,
    String method,
    String target,
    Map<String, String> headers,
    String body,
    Map<String, String> parameters) {
  private static final Pattern SCOPE = Pattern.compile("/([^/]+)/aws4_request");
  private static final Pattern READS = Pattern.compile("(Describe|List|Get|Assume).*|GET|HEAD");
  private static final Set<String> OF_ONE_HOP =
      Set.of(
          "host", "content-length", "connection", "expect", "transfer-encoding", "accept-encoding");

  static CloudCall of(HttpExchange exchange) throws IOException {
    Map<String, String> headers = new TreeMap<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    headers.keySet().removeAll(OF_ONE_HOP);
    // One character for each byte, so that any body passes unchanged.
    String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1);
    Matcher scope = SCOPE.matcher(headers.getOrDefault("authorization", ""));
    String service = scope.find() ? scope.group(1) : "s3";
    Map<String, String> parameters =
        decoded(Objects.toString(exchange.getRequestURI().getRawQuery(), ""));
    if (!service.equals("s3")
        && headers.getOrDefault("content-type", "").contains("form-urlencoded")) {
      parameters.putAll(decoded(body));
    }
    String method = exchange.getRequestMethod();
    String action =
        parameters.getOrDefault(
            "Action", headers.getOrDefault("x-amz-target", method).replaceAll(".*\\.", ""));
    return new CloudCall(
        service, action, method, exchange.getRequestURI().toString(), headers, body, parameters);
  }

  /** Such as {@code ec2:CreateVpc}, or {@code s3:PUT}. */
  String name() {
    return service + ":" + action;
  }

  boolean isWrite() {
    return !READS.matcher(action).matches();
  }

  String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  CloudCall withQuery(String more) {
    return new CloudCall(service, action, method, target + "&" + more, headers, body, parameters);
  }

  /** Another call of the same caller to the same service. Its form is encoded already. */
  CloudCall sibling(String other, String form) {
    String whole = "Action=%s&Version=%s&%s".formatted(other, parameter("Version"), form);
    return new CloudCall(service, other, method, target, headers, whole, decoded(whole));
  }

  CloudAnswer sendTo(URI endpoint) {
    Request.Builder request =
        new Request.Builder().url(endpoint + target).header("Accept-Encoding", "identity");
    headers.forEach(request::header);
    boolean hasBody = method.equals("POST") || method.equals("PUT");
    request.method(
        method, hasBody ? RequestBody.create(body.getBytes(StandardCharsets.ISO_8859_1)) : null);
    try (Response response = Moto.HTTP.newCall(request.build()).execute()) {
      return new CloudAnswer(
          response.code(),
          response.headers().toMultimap(),
          new String(response.body().bytes(), StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      return CloudAnswer.error(this, 502, "InternalFailure", "moto does not answer.");
    }
  }

  private static Map<String, String> decoded(String form) {
    Map<String, String> parameters = new TreeMap<>();
    for (String pair : form.split("&")) {
      String[] parts = pair.split("=", 2);
      parameters.put(
          URLDecoder.decode(parts[0], UTF_8),
          parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
    return parameters;
  }
}
