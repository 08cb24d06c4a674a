package dev.slipway.schemas;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.slipway.core.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A JSON Schema in the hands of a validator that is not ours. */
final class Validator {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

  private final Schema schema;

  Validator(JsonNode schema) {
    this.schema = REGISTRY.getSchema(schema);
  }

  /** The library carries draft 7's own schema, so nothing is fetched. */
  static Validator ofSchemas() {
    return new Validator(Json.object().put("$ref", "http://json-schema.org/draft-07/schema#"));
  }

  List<String> complaints(JsonNode document) {
    return schema.validate(document).stream().map(Object::toString).toList();
  }
}
