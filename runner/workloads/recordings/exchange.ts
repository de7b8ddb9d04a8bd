/** One request and its response, from a recording of any format. No header of the request is kept. */
export interface Exchange {
  method: string;
  url: string;
  status: number;
  headers: [name: string, value: string][];
  /** Decoded. Undefined if the recording left it out. */
  body?: Buffer;
  /** What another exchange that has the same body calls it. */
  digest?: string;
  /** The recording says that the browser opened it as a page. */
  isPage?: boolean;
}

/** A page that the recording names apart from its exchanges. */
export interface NamedPage {
  page: string;
}

export type Found = Exchange | NamedPage;
