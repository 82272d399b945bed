#!/usr/bin/env node
/**
 * @fileoverview Serves the shop.
 */

'use strict'
const { readFile, stat: statFile } = require('fs')
import express, * as all from 'express'
export { price } from './price.js'

const PORT = 8080, hosts = ['a', 'b']
const sessions = new Map()
const quoted = /["'/]/g

/** Shows a tag. It is bold. */
export const Tag = ({ text }) => <b>Don't say {text}</b>

export default class Shop extends Base {
  static open = true
  #till = 0
  get total () { return this.#till }
  set total (value) { this.#till = value }

  onSale = async (item) => {
    sessions.set(item, `sold at ${PORT}`)
  }
}

function Legacy () {}
Legacy.prototype.load = function (path) {
  return readFile(path)
}

;(function () {
  function hidden () {}
})()

function createCounter (start) {
  let count = start

  function increment (step) {
    count += step
    report()
    return count
  }

  const reset = () => {
    count = start
    report()
  }

  return {
    increment,
    reset,
    peek () {
      return count
    },
  }
}

express().get('/health', (request, response) => {
  response.end()
})

module.exports = {
  Legacy,
  start () { return createCounter(0) },
  stop: function () {},
}
