/** @type {(options: object) => void} */
const showReference = Reflect.get(window, "SwaggerUIBundle");

showReference({ url: "/openapi.json", dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0 });
