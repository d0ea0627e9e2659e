// Starts Swagger UI on the service's own description. It calls no other host.

const startSwaggerUi = Reflect.get(window, 'SwaggerUIBundle');

startSwaggerUi({
  url: '../openapi.json',
  dom_id: '#reference',
  validatorUrl: null,
  tryItOutEnabled: true,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // Colouring a bake of many megabytes would freeze the tab.
  syntaxHighlight: false,
});
