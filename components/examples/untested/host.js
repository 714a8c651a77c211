// The capabilities that wit/world.wit imports. A test passes its own in their place.

export * as log from 'inquest:plugin/log@1.1.0';
export * as search from 'inquest:plugin/search@1.1.0';
