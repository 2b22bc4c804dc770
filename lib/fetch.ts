/** How everything talks outward. The global `fetch` is one, and so is every fake. */
export type Fetch = (request: Request) => Promise<Response>;
